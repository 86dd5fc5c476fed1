import type { Recipe } from '../engine/recipe';
import type { Summary } from '../engine/session/summary';
import { Series } from './delta';
import type { Link } from './link';
import type { News, PageApi } from './protocol';

/** About as often as a progress bar is worth redrawing. */
const UNHURRIED_MILLISECONDS = 50;

type Gathered = Omit<News, 'summary'> & { readonly summary?: Summary | null };

/** Gathers news into few messages, in which the later of two values wins. */
export class Outbox {
  private readonly recipes = new Series<Recipe>();
  private gathered?: Gathered;
  private timer?: ReturnType<typeof setTimeout>;
  private onHeard: (() => void)[] = [];

  constructor(private readonly page: Link<PageApi>) {}

  /** Sends it before the answer to whichever call has caused it. */
  tell(news: Gathered): void {
    this.mention(news);
    queueMicrotask(() => this.send());
  }

  /** Sends it with the next news that is told, or else in a moment. */
  mention(news: Gathered): void {
    this.gathered = { ...this.gathered, ...news };
    this.timer ??= setTimeout(() => this.send(), UNHURRIED_MILLISECONDS);
  }

  /** Resolves when the page has acted on the news so far. */
  heard(): Promise<void> {
    this.tell({});
    return new Promise((resolve) => this.onHeard.push(resolve));
  }

  private send(): void {
    if (!this.gathered) return;
    const [{ summary, ...rest }, waiting] = [this.gathered, this.onHeard.splice(0)];
    clearTimeout(this.timer);
    this.gathered = this.timer = undefined;
    const news = { ...rest, summary: summary && { ...summary, recipe: this.recipes.write(summary.recipe) } };
    if (waiting.length === 0) void this.page.tell.asEvent(news);
    else void this.page.tell(news).finally(() => waiting.forEach((resolve) => resolve()));
  }
}
