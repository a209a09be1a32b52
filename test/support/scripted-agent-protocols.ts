// What each real CLI is sent and prints, in the shapes that test/unit/agents/real-clis.test.ts sees from them.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';

export type Failure = 'logged-out' | 'no-credit' | 'limit' | 'offline';

export interface Totals {
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

export interface Answer {
  text: string;
  structured?: unknown;
  denials?: string[];
}

const after = (args: string[], flag: string) =>
  args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;
const joined = (args: string[], flag: string) =>
  args.filter((arg) => arg.startsWith(`${flag}=`)).map((arg) => arg.slice(flag.length + 1));

const assistant = (block: object, more = {}) => ({
  type: 'assistant',
  parent_tool_use_id: null,
  message: { id: randomUUID(), content: [block], usage: { input_tokens: 100, output_tokens: 10 } },
  ...more,
});

const claudeFaults = {
  'logged-out': ['authentication_failed', 'Not logged in · Please run /login'],
  'no-credit': ['billing_error', 'Credit balance is too low'],
  limit: ['rate_limit', "You've hit your limit"],
  offline: ['server_error', 'API Error: Unable to connect to API'],
};

const claude = {
  request(args: string[], stdin: string) {
    const isJson = after(args, '--input-format') === 'stream-json';
    const [first, ...rest] = isJson ? JSON.parse(stdin).message.content : [{ text: stdin }];
    const schema = after(args, '--json-schema');
    return {
      prompt: first.text as string,
      model: after(args, '--model'),
      access: after(args, '--tools')?.includes('Write') ? 'write' : 'read',
      resumedSession: after(args, '--resume'),
      schema: schema && JSON.parse(schema),
      images: rest.flatMap((block) =>
        block.source ? [Buffer.from(block.source.data, 'base64')] : [],
      ) as Buffer[],
    };
  },
  unknownSession: (id: string) => `No conversation found with session ID: ${id}`,
  start: (id: string, model = 'scripted') => [{ type: 'system', subtype: 'init', session_id: id, model }],
  say: (text: string) => [assistant({ type: 'text', text })],
  tool: (name: string, detail: string, output: string, ok: boolean) => [
    assistant({
      type: 'tool_use',
      name,
      input: name === 'Bash' ? { command: detail } : { file_path: detail },
    }),
    { type: 'user', message: { content: [{ type: 'tool_result', content: output, is_error: !ok }] } },
  ],
  subagent: (description: string) => [assistant({ type: 'tool_use', name: 'Agent', input: { description } })],
  answer: ({ text, structured, denials = [] }: Answer, { costUsd, ...tokens }: Totals) => [
    ...claude.say(text),
    {
      type: 'result',
      subtype: 'success',
      is_error: false,
      result: text,
      structured_output: structured,
      total_cost_usd: costUsd,
      modelUsage: { scripted: tokens },
      permission_denials: denials.map((command) => ({ tool_name: 'Bash', tool_input: { command } })),
    },
  ],
  fail(failure: Failure, resetsAt?: number) {
    const [error, text] = claudeFaults[failure];
    const limit = { status: 'rejected', resetsAt: Math.ceil((resetsAt ?? 0) / 1000) };
    return [
      ...(resetsAt ? [{ type: 'rate_limit_event', rate_limit_info: limit }] : []),
      assistant({ type: 'text', text }, { error }),
      { type: 'result', subtype: 'success', is_error: true, result: text, total_cost_usd: 0, modelUsage: {} },
    ];
  },
};

function codexTime(at: number) {
  const format = (options: Intl.DateTimeFormatOptions) => new Date(at).toLocaleString('en-US', options);
  const time = format({ timeStyle: 'short' }).replace(/\s/, ' ');
  return `${format({ month: 'short', day: 'numeric' })}th, ${format({ year: 'numeric' })} ${time}`;
}

const completed = (item: object) => ({ type: 'item.completed', item });

const codex: typeof claude = {
  request(args, stdin) {
    const schema = after(args, '--output-schema');
    return {
      prompt: stdin,
      model: joined(args, '--model')[0],
      access: args.some((arg) => /="write"|:danger-full-access/.test(arg)) ? 'write' : 'read',
      resumedSession: after(args, 'resume'),
      schema: schema && JSON.parse(readFileSync(schema, 'utf8')),
      images: joined(args, '--image').map((path) => readFileSync(path)),
    };
  },
  unknownSession: (id) => `Error: thread/resume failed: no rollout found for thread id ${id}`,
  start: (id) => [{ type: 'thread.started', thread_id: id }],
  say: (text) => [completed({ type: 'agent_message', text })],
  tool(name, detail, output, ok) {
    const status = ok ? 'completed' : 'failed';
    if (name !== 'Bash') return [completed({ type: 'file_change', changes: [{ path: detail }], status })];
    const item = { type: 'command_execution', command: detail, aggregated_output: output, status };
    return [{ type: 'item.started', item }, completed(item)];
  },
  subagent: (prompt) => [completed({ type: 'collab_tool_call', tool: 'spawn_agent', prompt })],
  answer: ({ text, structured, denials = [] }, { inputTokens, outputTokens }) => [
    ...denials.map((command) => completed({ type: 'command_execution', command, status: 'declined' })),
    ...codex.say(structured === undefined ? text : JSON.stringify(structured)),
    { type: 'turn.completed', usage: { input_tokens: inputTokens, output_tokens: outputTokens } },
  ],
  fail(failure, resetsAt) {
    const message = {
      'logged-out': 'unexpected status 401 Unauthorized',
      'no-credit': 'Quota exceeded. Check your plan and billing details.',
      limit: `You’ve hit your usage limit. Try again ${resetsAt ? `at ${codexTime(resetsAt)}` : 'later'}.`,
      offline: 'stream disconnected before completion: error sending request',
    }[failure];
    return [{ type: 'turn.failed', error: { message } }];
  },
};

export const protocols = { claude, codex };
