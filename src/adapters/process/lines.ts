import { createReadStream, statSync } from 'node:fs';

/** Well above a line that carries an image. A longer one is skipped, so that memory stays flat. */
const maxLineBytes = 32 * 1024 * 1024;

/** Follows a growing file. Each call passes on the new whole lines, and says whether the file grew. */
export function followLines(path: string, onLine: (line: string) => void): () => Promise<boolean> {
  let position = 0;
  let pieces: Buffer[] = [];
  let length = 0;

  function add(piece: Buffer): void {
    length += piece.length;
    if (length <= maxLineBytes) pieces.push(piece);
    else pieces = [];
  }

  return async () => {
    const { size } = statSync(path);
    if (size <= position) return false;
    const chunks: AsyncIterable<Buffer> = createReadStream(path, { start: position, end: size - 1 });
    position = size;
    for await (const chunk of chunks) {
      let start = 0;
      for (let end; (end = chunk.indexOf('\n', start)) !== -1; start = end + 1) {
        add(chunk.subarray(start, end));
        onLine(Buffer.concat(pieces).toString());
        pieces = [];
        length = 0;
      }
      add(chunk.subarray(start));
    }
    return true;
  };
}
