const SESSION_KEY = 'voxleaf-autosave';
const LOCK_PREFIX = 'voxleaf autosave ';
/** After a reload, the lock of the page that has gone may take a moment to come free. */
const LOCK_WAIT_MILLISECONDS = 300;

/** The right to write one autosave. A lock keeps every other tab from it. */
export interface Slot extends Disposable {
  readonly id: string;
}

function lock(id: string, options: LockOptions): Promise<Slot | undefined> {
  return new Promise((resolve) => {
    const hold = (granted: Lock | null) =>
      granted ? new Promise<void>((release) => resolve({ id, [Symbol.dispose]: release })) : resolve(undefined);
    navigator.locks.request(LOCK_PREFIX + id, options, hold).catch(() => resolve(undefined));
  });
}

/** That autosave if no other tab has it, and otherwise a new one. */
export async function claimSlot(id?: string): Promise<Slot> {
  const slot =
    (id && (await lock(id, { ifAvailable: true }))) ||
    (id && (await lock(id, { signal: AbortSignal.timeout(LOCK_WAIT_MILLISECONDS) }))) ||
    (await lock(crypto.randomUUID(), {}));
  if (!slot) throw new Error('The browser does not let this page store anything.');
  return slot;
}

export async function slotsInUse(): Promise<Set<string | undefined>> {
  const { held = [] } = await navigator.locks.query();
  return new Set(held.map(({ name }) => name?.slice(LOCK_PREFIX.length)));
}

/** The autosave that this tab goes back to after a reload. */
export function rememberedSlot(): string | null {
  return sessionStorage.getItem(SESSION_KEY);
}

export function rememberSlot(id: string): void {
  sessionStorage.setItem(SESSION_KEY, id);
}
