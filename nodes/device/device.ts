import type { NodeAPI } from 'node-red';
import { defineLiveDevice } from '../../app/node-logic/device';
import { readSource } from '../../lib/base/input/files';
import type { Declaration } from '../../lib/subjects/flow/devices/declaration';
import { deviceTypesWith } from '../../lib/subjects/flow/devices/modules';
import { DEVICE_NODE, parseDefinition, readWiredDeclaration } from '../../lib/subjects/flow/devices/wired';
import { checkRoute } from '../shared/admin';
import { Deployment } from '../shared/deployed';

export default function register(RED: NodeAPI): void {
  // The config file's modules, so that a type means here what it means in a test.
  const read = (definition: unknown): Declaration => {
    const { modules = [] } = new Deployment(RED).options('test');
    return readWiredDeclaration(parseDefinition(definition), deviceTypesWith(modules.map(readSource)));
  };
  defineLiveDevice(RED, read);
  checkRoute(RED, DEVICE_NODE, 'definition', (text) => {
    const { type, settings, state } = read(text);
    return { inputs: type.inputs ?? [], settings, state };
  });
}
