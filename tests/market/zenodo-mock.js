import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const CONCEPT = 21506172;
export const VERSION = 21506173;

const CORS = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers':
    'Content-Type, ETag, Link, X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset',
};

const half = (body) => body.subarray(0, body.length >> 1);

/** Ways for one reply to go wrong. */
const FAULTS = {
  ok: (response, body) => response.writeHead(200, { ...CORS, 'Content-Length': body.length }).end(body),
  404: (response) => response.writeHead(404, CORS).end('{"status": 404}'),
  429: (response) => response.writeHead(429, { ...CORS, 'X-RateLimit-Reset': Math.floor(Date.now() / 1000) + 5 }).end(),
  '429-bare': (response) => response.writeHead(429, { ...CORS, 'Retry-After': 1 }).end(),
  504: (response) => response.writeHead(504).end('<html><body><h1>504 Gateway Time-out</h1></body></html>'),
  html: (response) => response.writeHead(200, CORS).end('<html><body>Down for maintenance</body></html>'),
  cut: (response, body) =>
    response.writeHead(200, { ...CORS, 'Content-Length': body.length }).write(half(body), () => response.destroy()),
  short: (response, body) => response.writeHead(200, CORS).end(half(body)),
  long: (response, body) => response.writeHead(200, CORS).end(Buffer.concat([body, body])),
  corrupt: (response, body) => response.writeHead(200, CORS).end(body.toReversed()),
  stall: (response, body) => response.writeHead(200, CORS).write(half(body)),
};

/**
 * A loopback server that answers as Zenodo does, for a record whose `files` are given as { name: text or bytes }.
 * Each name pushed onto `faults.record` or `faults.file` spoils one reply of that kind, in order.
 */
export async function startZenodoMock(files) {
  const bodies = new Map(Object.entries(files).map(([key, body]) => [key, Buffer.from(body)]));
  const faults = { record: [], file: [] };
  const requests = [];
  const contentPath = (key) => `/api/records/${VERSION}/files/${encodeURIComponent(key)}/content`;

  const record = () => ({
    id: VERSION,
    recid: `${VERSION}`,
    conceptrecid: `${CONCEPT}`,
    doi: `10.5281/zenodo.${VERSION}`,
    metadata: { title: 'Invented prices', creators: [{ name: 'Doe, Jane' }] },
    files: [...bodies].map(([key, body]) => ({
      key,
      size: body.length,
      checksum: `md5:${createHash('md5').update(body).digest('hex')}`,
      links: { self: url + contentPath(key) },
    })),
  });

  const server = createServer((request, response) => {
    requests.push({ path: request.url, headers: request.headers });
    const key = [...bodies.keys()].find((each) => contentPath(each) === request.url);
    if (request.url === `/api/records/${CONCEPT}`) {
      response.writeHead(302, { ...CORS, Location: `/api/records/${VERSION}` }).end();
    } else if (request.url === `/api/records/${VERSION}`) {
      FAULTS[faults.record.shift() ?? 'ok'](response, Buffer.from(JSON.stringify(record())));
    } else {
      FAULTS[key ? (faults.file.shift() ?? 'ok') : 404](response, bodies.get(key));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  async function close() {
    server.closeAllConnections();
    await once(server.close(), 'close');
  }
  return { url, faults, requests, close };
}
