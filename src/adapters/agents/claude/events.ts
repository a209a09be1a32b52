import * as z from 'zod';
import type { AgentEvent, CallEnd, Usage } from '../../../domain/agent.ts';
import type { Report } from '../provider.ts';
import { loginFix } from './settings.ts';

const amount = z.number().catch(0);
const text = z.string().optional().catch(undefined);
const input = z.record(z.string(), z.unknown()).catch({});

const usageSchema = z
  .object({
    input_tokens: amount,
    cache_read_input_tokens: amount,
    cache_creation_input_tokens: amount,
    output_tokens: amount,
  })
  .transform((usage) => ({
    inputTokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    outputTokens: usage.output_tokens,
  }));

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thinking'), thinking: z.string() }),
  z.object({ type: z.literal('tool_use'), name: z.string(), input }),
  z.object({
    type: z.literal('tool_result'),
    is_error: z.boolean().catch(false),
    content: z.union([z.string(), z.array(z.object({ text }))]).catch(''),
  }),
]);
const content = z.array(blockSchema.optional().catch(undefined));

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: text,
  errors: z.array(z.string()).catch([]),
  startup_failure_reason: text,
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nullable().catch(null),
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: amount,
        cacheReadInputTokens: amount,
        cacheCreationInputTokens: amount,
        outputTokens: amount,
      }),
    )
    .catch({}),
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: input })).catch([]),
});

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string(), model: text }),
  z.object({
    type: z.literal('assistant'),
    error: text,
    parent_tool_use_id: text,
    message: z.object({ id: z.string(), content, usage: usageSchema }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content }) }),
  z.object({
    type: z.literal('stream_event'),
    event: z.discriminatedUnion('type', [
      z.object({
        type: z.literal('message_start'),
        message: z.object({ id: z.string(), usage: usageSchema }),
      }),
      z.object({ type: z.literal('message_delta'), usage: usageSchema }),
    ]),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number() }),
  }),
  resultSchema,
]);

type Result = z.infer<typeof resultSchema>;

export function createReader(report: Report): (line: unknown) => AgentEvent[] {
  const counted = new Set<string>();
  let streamedInput = 0;
  let fault: string | undefined;
  let resetsAt: number | null = null;

  return (json) => {
    const line = lineSchema.safeParse(json).data;
    switch (line?.type) {
      case 'system':
        return [{ type: 'session', id: line.session_id, model: line.model }];
      case 'stream_event':
        // Only the stream has a turn's true output count.
        if (line.event.type === 'message_delta')
          return [{ type: 'turn', ...line.event.usage, inputTokens: streamedInput }];
        counted.add(line.event.message.id);
        streamedInput = line.event.message.usage.inputTokens;
        return [];
      case 'assistant': {
        if (!line.parent_tool_use_id) fault = line.error;
        if (line.error) return [];
        const { id, usage } = line.message;
        const turn: AgentEvent[] = counted.has(id) ? [] : [{ type: 'turn', ...usage }];
        counted.add(id);
        return [...line.message.content.flatMap(eventsOf), ...turn];
      }
      case 'user':
        return line.message.content.filter((block) => block?.type === 'tool_result').flatMap(eventsOf);
      case 'rate_limit_event':
        resetsAt = line.rate_limit_info.resetsAt * 1000;
        return [];
      case 'result':
        if (report.end) return []; // A stop after the answer makes it print another.
        report.end =
          line.is_error || line.subtype !== 'success'
            ? failureOf(line, fault, resetsAt)
            : { kind: 'answered' };
        if (!line.is_error) report.text = line.result;
        report.structured = line.structured_output;
        report.totals = totalsOf(line);
        report.denials = line.permission_denials.map(
          (denial) => `${denial.tool_name}: ${detailOf(denial.tool_input)}`,
        );
        return [];
      case undefined:
        return [];
    }
  };
}

function eventsOf(block: z.infer<typeof blockSchema> | undefined): AgentEvent[] {
  switch (block?.type) {
    case 'text':
      return [{ type: 'text', text: block.text }];
    case 'thinking':
      return block.thinking ? [{ type: 'reasoning', text: block.thinking }] : [];
    case 'tool_use':
      return ['Agent', 'Task'].includes(block.name)
        ? [{ type: 'subagent', description: detailOf(block.input) }]
        : [{ type: 'tool', name: block.name, detail: detailOf(block.input) }];
    case 'tool_result': {
      const output =
        typeof block.content === 'string' ? block.content : block.content.map((part) => part.text).join('\n');
      return [{ type: 'tool-result', ok: !block.is_error, output }];
    }
    case undefined:
      return [];
  }
}

function detailOf(values: Record<string, unknown>): string {
  const detail = values.command ?? values.file_path ?? values.pattern ?? values.description;
  return typeof detail === 'string' ? detail : JSON.stringify(values);
}

function totalsOf({ modelUsage, total_cost_usd: costUsd }: Result): Usage | undefined {
  const models = Object.values(modelUsage);
  if (models.length === 0) return undefined;
  const sum = (key: keyof (typeof models)[number]): number =>
    models.reduce((total, usage) => total + usage[key], 0);
  const cachedTokens = sum('cacheReadInputTokens');
  const inputTokens = sum('inputTokens') + sum('cacheCreationInputTokens') + cachedTokens;
  return { inputTokens, cachedTokens, outputTokens: sum('outputTokens'), costUsd };
}

/** Goes by the class that Claude gives a fault, never by what the model says. */
function failureOf(result: Result, fault: string | undefined, resetsAt: number | null): CallEnd {
  const said = result.result || result.errors.join('\n') || result.subtype;
  const message = `claude: ${said}`;
  if (result.startup_failure_reason)
    return diagnose(said) ?? { kind: 'blocked', message: `${message}\nRun \`locus doctor\` for the fix.` };
  switch (fault) {
    case 'rate_limit':
      return { kind: 'limited', resetsAt, message };
    case 'server_error':
    case 'overloaded':
      return { kind: 'unreachable', message };
    case 'authentication_failed':
      return { kind: 'blocked', message: `claude is not logged in, or its key was refused. ${loginFix}` };
    case 'oauth_org_not_allowed':
    case 'account_on_hold':
    case 'verification_required':
    case 'cloud_credential_error':
      return { kind: 'blocked', message: `${message}\nMend that login, and check it with \`claude\`.` };
    case 'billing_error':
      return { kind: 'blocked', message: `${message}\nAdd credit to the account, or log in to another.` };
    case 'model_not_found':
      return { kind: 'blocked', message: `${message}\nChoose another with --model or ai.model.` };
    default:
      return { kind: 'crashed', message };
  }
}

export function diagnose(stderr: string): CallEnd | undefined {
  if (stderr.includes('No conversation found')) return { kind: 'session-lost' };
  if (!stderr.includes('unknown option')) return undefined;
  return { kind: 'blocked', message: `claude is too old for Locus: ${stderr}\nRun \`claude update\`.` };
}
