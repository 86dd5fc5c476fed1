import '../../base/disposable';

export interface Loading {
  readonly signal: AbortSignal;
  /** Takes what must be disposed with the value. */
  readonly owned: DisposableStack;
}

export interface HoldingKey {
  /** A place for one value at a time. */
  readonly slot: string;
  /** The value is loaded again when this changes. */
  readonly version: string;
  /** The ids of the sources and grids that it is kept for. */
  readonly users: readonly string[];
}

interface Holding extends HoldingKey {
  readonly value: Promise<unknown>;
  readonly controller: AbortController;
  readonly owned: DisposableStack;
  isLoaded: boolean;
}

/** Things that are slow to load, kept between evaluations. A load goes on when the evaluation that began it is cancelled. */
export class Holdings implements AsyncDisposable {
  private readonly held = new Map<string, Holding>();
  private readonly closing = new Set<Promise<unknown>>();

  /** The value stays this object's, so take handles before the next `await`. A slot always holds the same type. */
  get<Value>(key: HoldingKey, load: (loading: Loading) => Promise<Value>): Promise<Value> {
    const known = this.held.get(key.slot);
    if (known?.version === key.version) return known.value as Promise<Value>;
    if (known) this.drop(known);
    const [controller, owned] = [new AbortController(), new DisposableStack()];
    const value = load({ signal: controller.signal, owned });
    const holding = { ...key, value, controller, owned, isLoaded: false };
    this.held.set(key.slot, holding);
    value.then(
      () => (holding.isLoaded = true),
      () => this.drop(holding),
    );
    return value;
  }

  release(slot: string): void {
    const holding = this.held.get(slot);
    if (holding) this.drop(holding);
  }

  /** Frees what is kept for any user not named. */
  retain(users: ReadonlySet<string>): void {
    for (const holding of this.held.values()) if (!holding.users.every((id) => users.has(id))) this.drop(holding);
  }

  cancelLoads(): void {
    for (const holding of this.held.values()) if (!holding.isLoaded) this.drop(holding);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const holding of this.held.values()) this.drop(holding);
    await Promise.all(this.closing);
  }

  private drop(holding: Holding): void {
    if (this.held.get(holding.slot) !== holding) return;
    this.held.delete(holding.slot);
    holding.controller.abort();
    const closed: Promise<unknown> = Promise.allSettled([holding.value]).then(() => {
      holding.owned.dispose();
      this.closing.delete(closed);
    });
    this.closing.add(closed);
  }
}
