import { cleanupOutdatedCaches, precacheAndRoute } from 'workbox-precaching';
import { type DownloadOffer, receiveStream } from './download-protocol';

/** The project compiles against the DOM's types, which exclude those of a service worker. */
declare const self: {
  readonly __WB_MANIFEST: Parameters<typeof precacheAndRoute>[0];
  readonly clients: { claim(): Promise<void> };
  readonly registration: ServiceWorkerRegistration;
  addEventListener(type: 'activate', listener: (event: { waitUntil(work: Promise<void>): void }) => void): void;
  addEventListener(type: 'message', listener: (event: MessageEvent<DownloadOffer | null>) => void): void;
  addEventListener(
    type: 'fetch',
    listener: (event: { request: Request; respondWith(response: Response): void }) => void,
  ): void;
};

const offers = new Map<string, DownloadOffer & { readonly port: MessagePort }>();

// A new version waits until the old one's tabs have closed, because they load their code on demand.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('message', ({ data, ports }) => {
  if (!data) return;
  const address = new URL(`download/${crypto.randomUUID()}`, self.registration.scope).href;
  offers.set(address, { ...data, port: ports[1] });
  ports[0].postMessage(address);
});

self.addEventListener('fetch', (event) => {
  const offer = offers.get(event.request.url);
  if (!offer) return;
  offers.delete(event.request.url);
  const name = encodeURIComponent(offer.fileName).replaceAll("'", '%27');
  const headers = {
    'Content-Type': 'application/octet-stream',
    'Content-Disposition': `attachment; filename*=UTF-8''${name}`,
  };
  event.respondWith(new Response(receiveStream(offer.port), { headers }));
});

cleanupOutdatedCaches();
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/./] });
