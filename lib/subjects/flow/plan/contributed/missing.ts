import { objectIn } from '../../../../base/input/json';
import { textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { objectInFile } from './packages';

const PACKAGE_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');

/** What to install for a type that no installed package has, if the flow or the files beside it tell. */
export function installAdvice(type: string, flow: FlowNode[], folders: string[]): string | undefined {
  // Node-RED's list of the palette is the only record that gives each package's types.
  const palette = folders.flatMap((folder) => Object.entries(objectInFile(folder, '.config.nodes.json')));
  const hasType = (set: unknown): boolean =>
    [(Object(set) as { types?: unknown }).types].flat().includes(type);
  const exact = palette
    .filter(([, entry]) => Object.values(objectIn(objectIn(entry).nodes)).some(hasType))
    .map(([name, entry]) => [name, objectIn(entry).version] as const);
  const recorded = flow.flatMap((node) =>
    node.type === 'global-config' ? Object.entries(objectIn(node.modules)) : [],
  );
  const listed = folders
    .flatMap((folder) => Object.entries(objectIn(objectInFile(folder, 'package.json').dependencies)))
    .filter(([name]) => /node-?red./.test(name) || lettersOf(name).includes(lettersOf(type)));
  const isAbsent = (name: string): boolean =>
    folders.every((folder) => !objectInFile(folder, 'node_modules', name, 'package.json').name);
  const absent = [...exact, ...recorded, ...listed].filter(
    ([name], index, all) =>
      PACKAGE_NAME.test(name) && all.findIndex(([other]) => other === name) === index && isAbsent(name),
  );
  const best = [
    absent.filter(([name]) => exact.some(([other]) => other === name)),
    absent.filter(([name]) => lettersOf(name).includes(lettersOf(type))),
    absent,
  ].find((some) => some.length > 0);
  const specs = best?.map(([name, version]) => {
    const number = /^[~^]?(\d[\w.+-]*)$/.exec(textIn(version))?.[1];
    return number ? `${name}@${number}` : name;
  });
  return specs && `run "npm install ${specs.join(' ')}" beside the flow`;
}
