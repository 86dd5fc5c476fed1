import { stat } from 'node:fs/promises';
import type { Page } from '@playwright/test';

/** The steps of the benchmark that go through the page's controls. Those that give a number give milliseconds. */
export class Editor {
  constructor(readonly page: Page) {}

  async settled(): Promise<void> {
    await this.page.evaluate(() => user.settled());
    const alerts = (await this.page.locator('.toast.error').allInnerTexts()).join('');
    if (alerts) throw new Error(`The page says: ${alerts}`);
  }

  async open(path: string): Promise<number> {
    const opened = this.page.evaluate(() => user.opening());
    await this.page.locator('input[type=file]').first().setInputFiles(path);
    const ms = await opened;
    await this.settled();
    return ms;
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole('button', { name, exact: true }).click();
    await this.settled();
  }

  async type(name: string, value: number): Promise<void> {
    const field = this.page.getByRole('spinbutton', { name, exact: true });
    await field.fill(`${value}`);
    await field.press('Enter');
    await this.settled();
  }

  async setBudget(bytes: number): Promise<void> {
    await this.page.getByRole('combobox', { name: 'Memory budget', exact: true }).selectOption(`${bytes}`);
    await this.page.waitForTimeout(500);
    await this.settled();
  }

  async addStep(name: string): Promise<void> {
    await this.page.getByRole('button', { name: 'Add step' }).click();
    await this.page.getByRole('menuitem', { name: new RegExp(`^${name}`) }).click();
    await this.settled();
  }

  tick(name: string): Promise<number> {
    return this.page.getByRole('checkbox', { name, exact: true }).evaluate((box: HTMLElement) => user.click(box));
  }

  slide(label: string, values: readonly number[]): Promise<number[]> {
    return this.page.evaluate(([label, values]) => user.slide(label, values), [label, values] as const);
  }

  /** Until the whole file is on disk. A small one is handed to the browser whole, and a large one as it is made. */
  async download(): Promise<{ ms: number; handedOverMs: number; bytes: number }> {
    const button = this.page.getByRole('button', { name: 'Download .nvdb' });
    await button.focus();
    const start = performance.now();
    const [saved] = await Promise.all([this.page.waitForEvent('download', { timeout: 0 }), button.press('Enter')]);
    const handedOverMs = performance.now() - start;
    const path = await saved.path();
    const [ms, { size }] = [performance.now() - start, await stat(path)];
    await saved.delete();
    return { ms, handedOverMs, bytes: size };
  }

  async voxels(): Promise<number> {
    const cell = this.page.getByRole('row', { name: 'Active voxels' }).getByRole('cell').last();
    return Number((await cell.innerText()).replaceAll(',', ''));
  }
}
