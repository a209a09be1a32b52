import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { LocusError } from '../../domain/errors.ts';
import { runFolder } from '../run-folder.ts';

export interface Image {
  extension: string;
  bytes: Buffer;
}

/** Base64 makes this the 5 MB that Anthropic's API takes. */
const maxBytes = 3_750_000;
const maxImages = 6;

/** By their first bytes, because a provider refuses an image whose type is not the one that it is told. */
// oxlint-disable-next-line no-control-regex
const signatures = { png: /^\x89PNG/, jpg: /^\xFF\xD8\xFF/, gif: /^GIF8/, webp: /^RIFF[^]{4}WEBP/ };

function readImage(path: string): Image {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new LocusError(`There is no image at ${path}. Check the path.`);
  if (stats.size > maxBytes)
    throw new LocusError(`${path} is over ${maxBytes / 1e6} MB, the most for an image. Scale it down.`);
  const bytes = readFileSync(path);
  const start = bytes.toString('latin1', 0, 12);
  const [extension] = Object.entries(signatures).find(([, signature]) => signature.test(start)) ?? [];
  if (!extension) throw new LocusError(`${path} is not a PNG, JPEG, GIF or WebP image. Save it as one.`);
  return { extension, bytes };
}

export function readImages(paths: string[]): Image[] {
  if (paths.length > maxImages) throw new LocusError(`A request takes at most ${maxImages} images.`);
  return paths.map(readImage);
}

/** A job may start days after the command, when the user's files have changed or gone. */
export function keepImages(runId: string, images: Image[]): string[] {
  return images.map(({ extension, bytes }, index) => {
    const path = runFolder(runId, 'images', `${index}.${extension}`);
    mkdirSync(runFolder(runId, 'images'), { recursive: true, mode: 0o700 });
    writeFileSync(path, bytes);
    return path;
  });
}
