import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new folder in `TMPDIR`, which disposing removes. */
export function temporaryFolder(): { readonly path: string } & Disposable {
  const path = mkdtempSync(join(tmpdir(), 'voxleaf-bench-'));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}
