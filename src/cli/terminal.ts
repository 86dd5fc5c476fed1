import type { Device } from '../engine/device';
import type { Progress } from '../engine/evaluate/evaluation';

const PROGRESS_MILLISECONDS = 200;
const CLEAR_LINE = '\r\x1b[K';

interface Output {
  write(chunk: string | Uint8Array, done?: (error?: Error | null) => void): unknown;
  readonly isTTY?: boolean;
}

/** Where a command runs. */
export interface Host {
  readonly stdin?: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  /** A device to use in place of opening one. */
  readonly device?: Device;
  /** Ends a build or a server. */
  readonly signal?: AbortSignal;
}

/** A mistake in the command itself, as opposed to its files. */
export class UsageError extends Error {}

/** Spells out whatever could steer a terminal or break a line. The escapes are also valid in a JSON string. */
function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export class Terminal {
  private progressAt = performance.now();
  private showsProgress = false;

  constructor(readonly host: Host) {}

  /** Long lists go in as arrays, since a call takes only so many arguments. */
  print(...lines: (string | readonly string[])[]): void {
    this.clearProgress();
    this.host.stdout.write(
      lines
        .flat()
        .map((line) => `${printable(line)}\n`)
        .join(''),
    );
  }

  printJson(value: unknown): void {
    this.print(JSON.stringify(value, undefined, 2).split('\n'));
  }

  warn(line: string): void {
    this.clearProgress();
    this.host.stderr.write(`voxleaf: ${printable(line)}\n`);
  }

  /** Reports each error in one line, and gives the exit status. */
  fail(error: unknown): number {
    for (const each of error instanceof AggregateError ? error.errors : [error])
      this.warn(each instanceof Error ? each.message : String(each));
    return error instanceof UsageError ? 2 : 1;
  }

  /** Shown only to a person, and only when a command takes a while. */
  readonly progress = ({ task, fraction }: Progress): void => {
    if (!this.host.stderr.isTTY || performance.now() - this.progressAt < PROGRESS_MILLISECONDS) return;
    this.progressAt = performance.now();
    this.showsProgress = true;
    this.host.stderr.write(`${CLEAR_LINE}${printable(task).slice(0, 70)} ${Math.floor(fraction * 100)}%`);
  };

  private clearProgress(): void {
    if (this.showsProgress) this.host.stderr.write(CLEAR_LINE);
    this.showsProgress = false;
  }
}
