import { existsSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '../../../shared');

/** Reference files that belong to others live beside the checkout. Tests that need them skip where they are absent. */
export const hasShared = existsSync(join(root, 'corpus/manifest.json'));
export const sharedPath = (...parts) => join(root, ...parts);
