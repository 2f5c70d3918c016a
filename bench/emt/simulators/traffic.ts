// Network traffic, as the bytes of capture files.
import { pcap, pcapng, type Packet } from '../../captures/files';
import { echo, ethernet, ICMP, ipv4, TCP, tcp, UDP, udp, type TcpFlag } from '../../captures/frames';
import type { Dice } from '../../epl/generator/dice';

const START = BigInt(Date.UTC(2012, 7, 19, 10)) * 1_000_000n;
const [ROUTER, SERVER, ATTACKER] = ['192.168.1.1', '192.168.1.10', '192.168.1.66'];
const USERS = ['192.168.1.20', '192.168.1.21', '192.168.1.22'];
const SITES = ['198.51.100.7', '203.0.113.40'];
const [ECHO_REQUEST, ECHO_REPLY] = [8, 0];

/** Times are milliseconds. */
class Network {
  private readonly packets: Packet[] = [];
  private nextPort = 40_000;

  constructor(private readonly dice: Dice) {}

  /** Returns when it ends. */
  connect(
    start: number,
    client: string,
    server: string,
    port: number,
    exchanges: number,
    duration: number,
  ): number {
    const clientPort = this.nextPort++;
    let time = start;
    const send = (byClient: boolean, flags: TcpFlag[], payload = 0): void => {
      time += this.dice.between(1, 8);
      if (byClient) this.send(time, client, server, TCP, tcp(clientPort, port, flags, { payload }));
      else this.send(time, server, client, TCP, tcp(port, clientPort, flags, { payload }));
    };
    send(true, ['syn']);
    send(false, ['syn', 'ack']);
    send(true, ['ack']);
    for (let exchange = 0; exchange < exchanges; exchange++) {
      send(true, ['psh', 'ack'], this.dice.between(20, 200));
      time += duration / exchanges;
      send(false, ['psh', 'ack'], this.dice.between(20, 1400));
      send(true, ['ack']);
    }
    const clientCloses = this.dice.chance(0.7);
    if (this.dice.chance(0.05)) send(clientCloses, ['rst']);
    else {
      send(clientCloses, ['fin', 'ack']);
      send(!clientCloses, ['fin', 'ack']);
      send(clientCloses, ['ack']);
    }
    return time;
  }

  browse(time: number, user: string): void {
    const port = this.nextPort++;
    this.send(time, user, ROUTER, UDP, udp(port, 53, 32));
    this.send(time + 12, ROUTER, user, UDP, udp(53, port, 48));
    const { dice } = this;
    this.connect(
      time + 13,
      user,
      dice.pick(SITES),
      dice.pick([80, 443]),
      dice.between(1, 6),
      dice.between(100, 8000),
    );
  }

  ping(time: number, user: string, host: string, sequence: number, roundTrip?: number): void {
    this.send(time, user, host, ICMP, echo(ECHO_REQUEST, 1, sequence));
    if (roundTrip !== undefined) this.send(time + roundTrip, host, user, ICMP, echo(ECHO_REPLY, 1, sequence));
  }

  first(count: number): Packet[] {
    return this.packets.sort((a, b) => Number(a.timestamp - b.timestamp)).slice(0, count);
  }

  private send(time: number, from: string, to: string, protocol: number, body: Buffer): void {
    const timestamp = START + BigInt(Math.round(time * 1e6) + this.dice.between(0, 500_000));
    this.packets.push({ timestamp, frame: ethernet(0x0800, ipv4(from, to, protocol, body)) });
  }
}

/** A pcap file, in which one host tries password after password while others browse and log in. */
export function simulateBruteForce(dice: Dice, packets: number): Buffer {
  const network = new Network(dice);
  const end = packets * 200;
  for (let time = 20_000; time < end; time += dice.between(20, 200)) {
    time = network.connect(time, ATTACKER, SERVER, 22, dice.between(6, 8), dice.between(1800, 5200));
  }
  for (let time = 0; time < end; time += dice.between(1000, 20_000)) {
    const user = dice.pick(USERS);
    if (dice.chance(0.85)) network.browse(time, user);
    else network.connect(time, user, SERVER, 22, dice.between(8, 30), dice.between(1000, 90_000));
  }
  return pcap(network.first(packets));
}

/** A pcapng file, in which two hosts ping each second, amid browsing, over a link that is at times congested. */
export function simulateCongestion(dice: Dice, packets: number): Buffer {
  const network = new Network(dice);
  let congested = false;
  for (let second = 0; second < packets; second++) {
    if (dice.chance(0.2)) congested = !congested;
    for (const user of USERS.slice(0, 2)) {
      const isLost = congested && dice.chance(0.1);
      const roundTrip = congested ? dice.between(15, 120) : dice.between(2, 15);
      network.ping(second * 1000 + dice.between(0, 50), user, ROUTER, second, isLost ? undefined : roundTrip);
    }
    if (dice.chance(0.2)) network.browse(second * 1000 + dice.between(0, 999), dice.pick(USERS));
  }
  return pcapng(network.first(packets));
}
