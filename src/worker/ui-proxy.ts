import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request as forward, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { PayloadCodec } from '@temporalio/common';
import * as z from 'zod';
import { loopback } from './port.ts';

const bytesSchema = z.string().transform((text) => Buffer.from(text, 'base64'));
const payloadsSchema = z.object({
  payloads: z.array(
    z.object({ metadata: z.record(z.string(), bytesSchema).optional(), data: bytesSchema.optional() }),
  ),
});

function base64(bytes: Uint8Array | null | undefined): string {
  return Buffer.from(bytes ?? []).toString('base64');
}

/** Temporal's protocol for a remote codec. It only decodes, so the page cannot make a run do anything. */
async function decode(
  codec: PayloadCodec,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const payloads = await Promise.all(
    payloadsSchema.parse(await json(request)).payloads.map(async (payload) => {
      // Search attributes are stored as they are.
      const isPlain = String(payload.metadata?.encoding) === 'json/plain';
      const [{ metadata, data } = payload] = isPlain ? [] : await codec.decode([payload]);
      return { metadata: { encoding: base64(metadata?.encoding) }, data: base64(data) };
    }),
  );
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ payloads }));
}

async function relay(port: number, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method, url: path, headers } = request;
  const upstream = request.pipe(forward({ host: loopback, port, method, path, headers }));
  const [answer] = (await once(upstream, 'response')) as [IncomingMessage];
  await pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers));
}

/**
 * Serves Temporal's UI and a decoder to the browser that brings the token. The UI tells anyone its codec's address,
 * so that address can hold no secret. Returns a function that gives the first address of a page.
 */
export async function serveUi(uiPort: number, codec: PayloadCodec): Promise<(path: string) => string> {
  const server = createServer().listen(0, loopback);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://${loopback}:${port}`;
  const token = randomBytes(24).toString('hex');
  const cookie = `locus-${port}`;
  const isToken = (text?: string | null): boolean =>
    Buffer.byteLength(text ?? '') === token.length &&
    timingSafeEqual(Buffer.from(text ?? ''), Buffer.from(token));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { headers } = request;
    const { pathname, searchParams } = new URL(origin + request.url);
    const isOurPage = `http://${headers.host}` === origin && (headers.origin ?? origin) === origin;
    if (isOurPage && isToken(searchParams.get('token'))) {
      const setCookie = `${cookie}=${token}; Path=/; HttpOnly; SameSite=Lax`;
      return response.writeHead(303, { location: origin + pathname, 'set-cookie': setCookie }).end();
    }
    if (!isOurPage || !isToken(new RegExp(`\\b${cookie}=(\\w+)`).exec(headers.cookie ?? '')?.[1]))
      return response.writeHead(403).end('Open the address that `locus ui` printed.\n');
    return pathname === '/codec/decode' ? decode(codec, request, response) : relay(uiPort, request, response);
  }

  server.on('request', (request, response) => void answer(request, response).catch(() => response.destroy()));
  return (path) => `${origin}${path}?token=${token}`;
}
