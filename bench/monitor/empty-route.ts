// The peer of bench/monitor-http.ts: Express, with a route that neither reads nor checks the event.
import type { AddressInfo } from 'node:net';
import express from 'express';

const app = express().disable('x-powered-by').disable('etag');
app.post('/check-event', (_request, response) => void response.json({ error: false }));
const server = app.listen(0, '127.0.0.1', () => {
  console.error(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
