import { captureLessons } from '../adapters/project/capture.ts';
import type { Capture } from '../domain/memory/capture.ts';
import { activity } from './activity.ts';

export const drawLessons = activity(({ signal }, capture: Capture) => captureLessons(capture, signal));
