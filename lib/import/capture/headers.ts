/** What the headers of one packet say. A field is absent when its header is, or was not captured whole. */
export interface Headers {
  sourceMac?: string;
  destinationMac?: string;
  vlan?: number;
  etherType?: number;
  ipVersion?: number;
  source?: string;
  destination?: string;
  ttl?: number;
  protocol?: string;
  fragmentOffset?: number;
  sourcePort?: number;
  destinationPort?: number;
  sequence?: number;
  acknowledgement?: number;
  tcpFlags?: number;
  syn?: boolean;
  ack?: boolean;
  fin?: boolean;
  rst?: boolean;
  psh?: boolean;
  urg?: boolean;
  windowSize?: number;
  icmpType?: number;
  icmpCode?: number;
  icmpId?: number;
  icmpSequence?: number;
  payloadLength?: number;
}

/** The bytes from `start`, up to `end` or as far as there are any. */
export function slice(view: DataView, start: number, end = Infinity): DataView {
  const from = Math.min(start, view.byteLength);
  return new DataView(
    view.buffer,
    view.byteOffset + from,
    Math.max(Math.min(end, view.byteLength) - from, 0),
  );
}
