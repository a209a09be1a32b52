// The HTTP side of the fake: the request log, latency and faults around REST and GraphQL.
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { answerQuery, describeQuery } from './graphql.ts';
import { routes } from './routes.ts';
import { found, Refusal, type State } from './state.ts';

export interface Request {
  /** As in `POST pulls`, `PATCH issues/7`, `query viewer repository` or `mutation updatePullRequest`. */
  name: string;
  body: any;
  at: number;
  /** Set once it is answered. */
  status?: number;
}

interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** Part of a request's name, or a test of the request. */
type Match = string | RegExp | ((request: Request) => boolean);
/** Stands between a request and its reply. No reply cuts the connection. */
type Interceptor = (apply: () => Reply, request: Request) => Reply | undefined | Promise<Reply | undefined>;

function matches(match: Match, request: Request) {
  if (typeof match === 'function') return match(request);
  return typeof match === 'string' ? request.name.includes(match) : match.test(request.name);
}

function answerRest(state: State, { name, body }: Request, url: URL): Reply {
  try {
    const route = found(routes[name.replaceAll(/\/\d+/g, '/:number')]);
    const [number = 0, inner = 0] = name.match(/(?<=\/)\d+/g)?.map(Number) ?? [];
    const json = route(state, { number, inner, body, query: url.searchParams });
    if (typeof json === 'string')
      return { status: 200, headers: { 'Content-Type': 'text/plain' }, body: json };
    return { status: name.startsWith('POST') ? 201 : 200, body: json };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { status, message, detail = { code: 'custom', message } } = error;
    return {
      status,
      body: status === 422 ? { message: 'Validation Failed', errors: [detail] } : { message },
    };
  }
}

export async function startServer(state: State, socket: string, token: string, latencyMs: number) {
  const requests: Request[] = [];
  const interceptors: { match: Match; times: number; intercept: Interceptor }[] = [];
  const events = new EventEmitter().setMaxListeners(0);

  async function handle(incoming: IncomingMessage, outgoing: ServerResponse) {
    const url = new URL(incoming.url!, 'http://github');
    const body = JSON.parse((await text(incoming)) || 'null');
    const isQuery = url.pathname.endsWith('/graphql');
    const path = url.pathname
      .replace(`/repos/${state.owner}/${state.name}/`, '')
      .replace('/repositories/1/', '');
    const request: Request = {
      name: isQuery ? describeQuery(body.query) : `${incoming.method} ${path}`,
      body,
      at: Date.now(),
    };
    requests.push(request);
    const interceptor = interceptors.find(({ match, times }) => times > 0 && matches(match, request));
    if (interceptor) interceptor.times--;
    events.emit('change');
    if (latencyMs > 0) await setTimeout(latencyMs);

    const apply = (): Reply => {
      if (!incoming.headers.authorization?.endsWith(token))
        return { status: 401, body: { message: 'Bad credentials' } };
      if (isQuery) return { status: 200, body: answerQuery(state, body) };
      if (state.renamed && url.pathname.startsWith('/repos/')) {
        const headers = { Location: `https://api.github.com/repositories/1/${path}${url.search}` };
        return {
          status: incoming.method === 'GET' ? 301 : 307,
          headers,
          body: { message: 'Moved Permanently' },
        };
      }
      return answerRest(state, request, url);
    };
    const reply = interceptor ? await interceptor.intercept(apply, request) : apply();
    request.status = reply?.status;
    events.emit('change');
    if (!reply) return void outgoing.destroy();
    outgoing.writeHead(reply.status, { 'Content-Type': 'application/json; charset=utf-8', ...reply.headers });
    outgoing.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  }

  const server = createServer((incoming, outgoing) => {
    handle(incoming, outgoing).catch((error) => {
      // Not a 5xx, which Locus would retry for ever while the test waits.
      outgoing.writeHead(400).end(JSON.stringify({ message: `The fake GitHub broke: ${error.stack}` }));
    });
  });
  await once(server.listen(socket).unref(), 'listening');

  /** Gives the function that ends the fault early. */
  function intercept(match: Match, interceptor: Interceptor, times = 1) {
    const entry = { match, times, intercept: interceptor };
    interceptors.push(entry);
    return () => void (entry.times = 0);
  }

  return {
    requests,
    intercept,

    /** Answers with an error, and does not apply the request. */
    fail: (match: Match, { status = 502, message = 'Server Error', times = 1 } = {}) =>
      intercept(match, () => ({ status, body: { message } }), times),

    /** Applies the request, then cuts the connection. */
    loseReply: (match: Match, { times = 1 } = {}) => intercept(match, (apply) => void apply(), times),

    rateLimit: (match: Match, seconds: number) =>
      intercept(match, () => ({
        status: 403,
        headers: { 'Retry-After': String(seconds) },
        body: { message: 'You have exceeded a secondary rate limit.' },
      })),

    /** Cuts every connection, until the function that it gives is called. */
    goOffline: () => intercept('', () => undefined, Infinity),

    /** Holds the next matching request, before it is applied or after. `drop` cuts it off instead of going on. */
    hold(match: Match, { applied = false } = {}) {
      const gate = new EventEmitter();
      const reached = once(gate, 'reached').then(([request]) => request as Request);
      const opened = once(gate, 'opened');
      intercept(match, async (apply, request) => {
        const reply = applied ? apply() : undefined;
        gate.emit('reached', request);
        const [goOn] = await opened;
        return goOn ? (reply ?? apply()) : undefined;
      });
      return {
        reached,
        release: () => void gate.emit('opened', true),
        drop: () => void gate.emit('opened', false),
      };
    },

    /** Waits until `check` gives something truthy. It is asked again as each request arrives and is answered. */
    async until<T>(check: () => T) {
      for (;;) {
        const result = check();
        if (result) return result;
        await once(events, 'change');
      }
    },

    /** The requests so far that match. */
    requested: (match: Match) => requests.filter((request) => matches(match, request)),

    async stop() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
