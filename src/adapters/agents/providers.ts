import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { Provider } from './provider.ts';

/** In order of preference, when the settings name none. */
export const providers: Provider[] = [claude, codex];
