import type { Mock } from '../mock';
import { httpIn } from './http/in';
import { httpRequestNode } from './http/request';
import { httpResponseNode } from './http/response';
import { tcpIn, tcpOut } from './sockets/tcp';
import { tcpRequest } from './sockets/tcp-request';
import { udpIn, udpOut } from './sockets/udp';
import { websocketEndpoint, websocketIn, websocketOut } from './sockets/websocket';
import { writtenNodes } from './written-nodes';

export const networkMock: Mock = {
  replacement: 'a network that the scenario plays',
  ...writtenNodes(
    { 'http in': httpIn, 'tcp in': tcpIn, 'udp in': udpIn, 'websocket in': websocketIn },
    {
      'http response': httpResponseNode,
      'http request': httpRequestNode,
      'tcp out': tcpOut,
      'tcp request': tcpRequest,
      'udp out': udpOut,
      'websocket out': websocketOut,
      'websocket-listener': websocketEndpoint,
      'websocket-client': websocketEndpoint,
      'http proxy': () => {},
      // Reads no certificates.
      'tls-config': ({ node }) => void Object.assign(node, { addTLSOptions: (options: object) => options }),
    },
  ),
};
