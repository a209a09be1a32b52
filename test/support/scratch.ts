import { mkdtempSync, realpathSync } from 'node:fs';

/** A new empty folder. Not under /tmp: sandboxes treat that specially, and Codex will not live there. */
export function scratchFolder() {
  return realpathSync(mkdtempSync('/var/tmp/locus-'));
}
