import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Payload, PayloadCodec, SerializationContext } from '@temporalio/common';

const cipher = 'aes-256-gcm';
const ivBytes = 12;
const tagBytes = 16;
const encoding = Buffer.from('binary/locus-v1');

/** Stands for a payload that this key did not make. No schema accepts it. Throwing would wedge the workflow. */
const foreign: Payload = {
  metadata: { encoding: Buffer.from('json/plain') },
  data: Buffer.from('"not made with this key"'),
};

function ownerOf(context: SerializationContext | undefined): Buffer | undefined {
  return context && 'workflowId' in context ? Buffer.from(context.workflowId ?? '') : undefined;
}

function seal(key: Buffer, { metadata, data }: Payload, workflow: Buffer = Buffer.alloc(0)): Payload {
  const plain = Buffer.concat([
    metadata?.encoding ?? Buffer.alloc(0),
    Buffer.from('\n'),
    data ?? Buffer.alloc(0),
  ]);
  const iv = randomBytes(ivBytes);
  const encryption = createCipheriv(cipher, key, iv).setAAD(workflow);
  const body = Buffer.concat([encryption.update(deflateSync(plain)), encryption.final()]);
  return { metadata: { encoding, workflow }, data: Buffer.concat([iv, encryption.getAuthTag(), body]) };
}

/** A reader that does not know where a payload came from, such as the Web UI, takes the payload's word for it. */
function open(key: Buffer, payload: Payload, workflow = payload.metadata?.workflow): Payload {
  try {
    const sealed = Buffer.from(payload.data ?? []);
    const decryption = createDecipheriv(cipher, key, sealed.subarray(0, ivBytes), {
      authTagLength: tagBytes,
    });
    decryption.setAAD(workflow ?? Buffer.alloc(0)).setAuthTag(sealed.subarray(ivBytes, ivBytes + tagBytes));
    const plain = inflateSync(
      Buffer.concat([decryption.update(sealed.subarray(ivBytes + tagBytes)), decryption.final()]),
    );
    const split = plain.indexOf('\n');
    return { metadata: { encoding: plain.subarray(0, split) }, data: plain.subarray(split + 1) };
  } catch {
    return foreign;
  }
}

/** Compresses and encrypts all that Locus stores in Temporal. A payload opens only in its own workflow. */
export function createCodec(key: Buffer): PayloadCodec {
  return {
    encode: async (payloads, context) => payloads.map((payload) => seal(key, payload, ownerOf(context))),
    decode: async (payloads, context) => payloads.map((payload) => open(key, payload, ownerOf(context))),
  };
}

/**
 * The SDK throws, before any codec is asked, on a payload that claims to be in external storage: one such signal
 * would wedge a run. This takes that claim off every payload in a message.
 */
export function disarm<Message>(message: Message): Message {
  if (typeof message !== 'object' || message === null || message instanceof Uint8Array) return message;
  const { metadata } = message as Payload;
  for (const claim of ['messageType', '__temporal_external_storage_reference']) delete metadata?.[claim];
  for (const part of Object.values(message)) disarm(part);
  return message;
}
