import { watchScripts } from '../bench/page/script-size';
import { expect, openEditor, test } from './support';

test('the first picture needs under 500 KB of gzipped script', async ({ page }) => {
  const scriptBytes = watchScripts(page);
  await openEditor(page);
  const bytes = await scriptBytes();
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(500_000);
});
