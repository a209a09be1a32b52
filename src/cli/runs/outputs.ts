import { openFile, showInFolder } from '../../adapters/desktop.ts';
import type { Checkout } from '../../adapters/git/git.ts';
import { copyOutput } from '../../adapters/git/outputs.ts';
import { isViewable, type Output } from '../../domain/outputs.ts';

/** Opens a copy of an output, and says what came of it. */
export async function openOutput(
  repository: Checkout,
  output: Output,
): Promise<{ copy: string; message: string }> {
  const { copy, isPlain } = await copyOutput(repository, output);
  const safe = isPlain && isViewable(copy);
  if (!(await (safe ? openFile : showInFolder)(copy, repository.env)))
    return { copy, message: `This machine has no xdg-open. The file is ${copy}` };
  return { copy, message: `${safe ? 'Opened' : 'The system might run it, so its folder is shown:'} ${copy}` };
}
