import { XmlElement } from '@rgrove/parse-xml';
import type { Source } from '../../../base/input/files';
import { parseXmlSource } from '../../../base/input/xml';
import { positionAt } from '../../../base/text/position';
import type { Locate } from './draft';

export type LocateElement = (element: XmlElement) => Locate;

const XML_LIMITS = { text: 50_000_000, nesting: 1000 };

export const childrenOf = ({ children }: XmlElement): XmlElement[] =>
  children.filter((child) => child instanceof XmlElement);

export function readXml(written: Source): { root: XmlElement; at: LocateElement } {
  const { root, source } = parseXmlSource(written, XML_LIMITS);
  return {
    root,
    at:
      ({ start }) =>
      () => ({ file: source.name, ...positionAt(source.text, Math.max(0, start)) }),
  };
}
