import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Payload, PayloadCodec } from '@temporalio/common';

const cipher = 'aes-256-gcm';
const ivBytes = 12;
const tagBytes = 16;
const encrypted = { encoding: Buffer.from('binary/locus-v1') };

/** Stands for a payload that this key did not make. No schema accepts it. Throwing would wedge the workflow. */
const foreign: Payload = {
  metadata: { encoding: Buffer.from('json/plain') },
  data: Buffer.from('"not made with this key"'),
};

function seal(key: Buffer, { metadata, data }: Payload): Payload {
  const plain = Buffer.concat([
    metadata?.encoding ?? Buffer.alloc(0),
    Buffer.from('\n'),
    data ?? Buffer.alloc(0),
  ]);
  const iv = randomBytes(ivBytes);
  const encryption = createCipheriv(cipher, key, iv);
  const body = Buffer.concat([encryption.update(deflateSync(plain)), encryption.final()]);
  return { metadata: encrypted, data: Buffer.concat([iv, encryption.getAuthTag(), body]) };
}

function open(key: Buffer, payload: Payload): Payload {
  try {
    const sealed = Buffer.from(payload.data ?? []);
    const decryption = createDecipheriv(cipher, key, sealed.subarray(0, ivBytes), {
      authTagLength: tagBytes,
    });
    decryption.setAuthTag(sealed.subarray(ivBytes, ivBytes + tagBytes));
    const plain = inflateSync(
      Buffer.concat([decryption.update(sealed.subarray(ivBytes + tagBytes)), decryption.final()]),
    );
    const split = plain.indexOf('\n');
    return { metadata: { encoding: plain.subarray(0, split) }, data: plain.subarray(split + 1) };
  } catch {
    return foreign;
  }
}

/** Compresses and encrypts all that Locus stores in Temporal. */
export function createCodec(key: Buffer): PayloadCodec {
  return {
    encode: async (payloads) => payloads.map((payload) => seal(key, payload)),
    decode: async (payloads) => payloads.map((payload) => open(key, payload)),
  };
}
