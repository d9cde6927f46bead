// The service worker, which lets the site work offline. Each build has its own cache. A new build takes over at once,
// but earlier caches stay while any page may still be running an earlier build and ask for one of its files.

interface LastingEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}
interface FetchEvent extends LastingEvent {
  request: Request;
  resultingClientId: string;
  respondWith(response: Promise<Response>): void;
}

/** TypeScript cannot load the types of a service worker beside those of the DOM. */
declare const self: {
  __WB_MANIFEST: { url: string; revision: string | null }[];
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    get(id: string): Promise<unknown>;
    matchAll(): Promise<{ id: string }[]>;
  };
  skipWaiting(): Promise<void>;
  oninstall: (event: LastingEvent) => void;
  onactivate: (event: LastingEvent) => void;
  onfetch: (event: FetchEvent) => void;
};

const FILES = self.__WB_MANIFEST;
const { scope } = self.registration;
/** The page names its scripts by their hashes, so its own hash identifies the build. */
const BUILD_CACHE = `build-${FILES.find(({ url }) => url === 'index.html')!.revision}-${scope}`;
/** Visitors have had datasets cached under this name since release 0.1.0. */
const DATASET_CACHE = `workbox-runtime-${scope}`;

self.oninstall = (event) => event.waitUntil(cacheBuild().then(() => self.skipWaiting()));
self.onactivate = (event) => event.waitUntil(self.clients.claim());

self.onfetch = (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  if (path === '' || path === 'index.html') {
    event.respondWith(cacheFirst(request, scope, BUILD_CACHE));
    if (request.mode === 'navigate') event.waitUntil(deleteEarlierBuilds(event.resultingClientId));
  } else if (/^datasets\/[^/]+$/.test(path)) event.respondWith(networkFirst(event));
  else event.respondWith(cacheFirst(request, request.url));
};

async function cacheBuild(): Promise<void> {
  // Files without a revision have a hash in their name, so the browser's own cache may supply them.
  const requests = FILES.map(
    ({ url, revision }) => new Request(url === 'index.html' ? scope : url, { cache: revision ? 'reload' : 'default' }),
  );
  await (await caches.open(BUILD_CACHE)).addAll(requests);
}

/** Without `cacheName`, it looks in every build's cache. */
async function cacheFirst(request: Request, url: string, cacheName?: string): Promise<Response> {
  return (await caches.match(url, { cacheName, ignoreVary: true })) ?? fetch(request);
}

async function networkFirst(event: FetchEvent): Promise<Response> {
  const cache = await caches.open(DATASET_CACHE);
  try {
    const response = await fetch(event.request);
    if (response.status === 200) event.waitUntil(cache.put(event.request, response.clone()));
    return response;
  } catch {
    return (await cache.match(event.request, { ignoreVary: true })) ?? Response.error();
  }
}

/** Only if the page that is now opening is the only one, and no later build is being cached. */
async function deleteEarlierBuilds(opening: string): Promise<void> {
  await self.clients.get(opening);
  const [pages, names] = await Promise.all([self.clients.matchAll(), caches.keys()]);
  if (pages.some(({ id }) => id !== opening) || self.registration.installing || self.registration.waiting) return;
  const earlier = names.filter((name) => name.endsWith(`-${scope}`) && name !== BUILD_CACHE && name !== DATASET_CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
}

export {};
