// A model server for the real `claude` and `codex`. It follows a list of steps, one for each request.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export type Step =
  | { shell: string }
  | { write: string; content: string }
  /** By the file tool. Codex has one only for images. */
  | { read: string }
  | { text: string }
  | { structured: object }
  | { status: number; body?: object; headers?: Record<string, string> };

const realClis = fileURLToPath(new URL('../agent-clis/node_modules/.bin', import.meta.url));

function anthropicEvents(step: Step, model: string) {
  const tool = (name: string, input: object) => [
    { type: 'tool_use', id: `toolu_${randomUUID()}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ];
  const [block, delta] =
    'shell' in step
      ? tool('Bash', { command: step.shell })
      : 'write' in step
        ? tool('Write', { file_path: step.write, content: step.content })
        : 'read' in step
          ? tool('Read', { file_path: step.read })
          : 'structured' in step
            ? tool('StructuredOutput', step.structured)
            : [
                { type: 'text', text: '' },
                { type: 'text_delta', text: step.text },
              ];
  const usage = { input_tokens: 100, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: 'text' in step ? 'end_turn' : 'tool_use' },
      usage: { output_tokens: 10 },
    },
    { type: 'message_stop' },
  ];
}

/** Codex's newer models call their tools from a script. */
function openaiEvents(step: Step, byScript: boolean) {
  const id = randomUUID();
  const call = (name: string, input: object | string) => {
    const json = JSON.stringify(input);
    if (byScript)
      return {
        type: 'custom_tool_call',
        call_id: id,
        name: 'exec',
        input: `text(await tools.${name}(${json}))`,
      };
    if (typeof input === 'string') return { type: 'custom_tool_call', call_id: id, name, input };
    return { type: 'function_call', call_id: id, name, arguments: json };
  };
  const patch = (path: string, content: string) =>
    `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replaceAll(/^/gm, '+')}\n*** End Patch\n`;
  const message = (text: string) => ({
    type: 'message',
    role: 'assistant',
    content: [{ type: 'output_text', text }],
  });
  const item =
    'shell' in step
      ? call('exec_command', { cmd: step.shell, yield_time_ms: 30_000 })
      : 'write' in step
        ? call('apply_patch', patch(step.write, step.content))
        : 'read' in step
          ? call('view_image', { path: step.read })
          : message('structured' in step ? JSON.stringify(step.structured) : step.text);
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    {
      type: 'response.completed',
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    },
  ];
}

export async function startMockModel() {
  /** `text` is the whole body: instructions, prompt, images in base64 and the results of earlier steps. */
  const requests: { model: string; key?: string; tools: string[]; text: string }[] = [];
  let steps: Step[] = [];

  const server = createServer(async (request, response) => {
    const path = new URL(request.url!, 'http://mock').pathname;
    if (request.method !== 'POST' || !['/v1/messages', '/v1/responses'].includes(path))
      return void response.writeHead(404).end();
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const { authorization, 'x-api-key': key = authorization?.replace('Bearer ', '') } = request.headers;
    requests.push({
      model: body.model,
      key,
      tools: (body.tools ?? []).map(({ name }) => name),
      text: JSON.stringify(body),
    });

    // A fault lasts, as a real one does when the CLI tries again.
    const step = (steps[0] && 'status' in steps[0] ? steps[0] : steps.shift()) ?? { text: 'Done.' };
    if ('status' in step) {
      response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
      return void response.end(JSON.stringify(step.body ?? {}));
    }
    const events =
      path === '/v1/messages'
        ? anthropicEvents(step, body.model)
        : openaiEvents(step, requests.at(-1)!.text.includes('"name":"exec"'));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    requests,
    /** Sets the next replies. After the last, the model says "Done." */
    script: (...next: Step[]) => void (steps = next),
    /** A PATH on which the real CLIs come first. */
    path: (rest: string) => `${realClis}${delimiter}${rest}`,
    /** A user's own settings that choose a model, this server and a made-up key, by path in their home. */
    homeFiles: {
      '.claude/settings.json': JSON.stringify({
        model: 'claude-sonnet-4-5',
        apiKeyHelper: 'echo made-up-model-key-1',
        env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
      }),
      '.codex/config.toml': [
        'model = "gpt-5.5"',
        'model_provider = "mock"',
        '[model_providers.mock]',
        'name = "Mock"',
        `base_url = "${url}/v1"`,
        'experimental_bearer_token = "made-up-model-key-1"',
        'request_max_retries = 0',
        'stream_max_retries = 0',
        '',
      ].join('\n'),
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
