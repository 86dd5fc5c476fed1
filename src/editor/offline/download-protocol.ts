/** Sent to the service worker with a port, on which it answers with the address that gives this file, once. */
export interface DownloadOffer {
  readonly fileName: string;
  readonly body: ReadableStream<Uint8Array>;
}
