import { once } from 'node:events';
import net from 'node:net';

/** An MQTT broker of the demo's own, so that the example reaches none of the user's. It lasts as long as the process. */
export async function startBroker(): Promise<number> {
  const { Aedes } = await import('aedes');
  const broker = await Aedes.createBroker();
  const server = net.createServer(broker.handle).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return (server.address() as net.AddressInfo).port;
}
