import { create } from 'zustand';
import { InputError } from '../../base/errors';
import { DeviceLostError } from '../../engine/plain';

const NOTE_MILLISECONDS = 8000;

export interface MessageAction {
  readonly label: string;
  run(): void;
}

export interface Message {
  /** A message replaces the earlier one on its topic. */
  readonly topic: string;
  /** Notes go away by themselves. */
  readonly kind: 'error' | 'warning' | 'note';
  readonly text: string;
  readonly actions?: readonly MessageAction[];
}

export const useMessages = create<readonly Message[]>(() => []);

function remove(isGone: (message: Message) => boolean): void {
  if (useMessages.getState().some(isGone)) useMessages.setState((all) => all.filter((each) => !isGone(each)), true);
}

export function dismiss(topic: string): void {
  remove((message) => message.topic === topic);
}

export function showMessage(message: Message): void {
  useMessages.setState((all) => [...all.filter(({ topic }) => topic !== message.topic), message], true);
  if (message.kind === 'note') setTimeout(() => remove((shown) => shown === message), NOTE_MILLISECONDS);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

/** The work was stopped from outside, through no fault of its own. */
export function isInterruption(error: unknown): boolean {
  return isCancellation(error) || error instanceof DeviceLostError;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows an alert. A cancellation is no fault, and a lost device has a message of its own. */
export function reportError(error: unknown, topic = 'general', actions?: readonly MessageAction[]): void {
  if (isInterruption(error)) return;
  if (!(error instanceof InputError)) console.error(error);
  showMessage({ topic, kind: 'error', text: messageOf(error), actions });
}
