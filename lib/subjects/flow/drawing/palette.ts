import fs from 'node:fs';
import path from 'node:path';
import { nodeTypeOf } from '../node-types';
import type { Appearance } from '../node-types/node-type';
import type { NodePack } from '../runtime/node-pack';

export type Look = Pick<Appearance, 'icon'> & { fill: string };

const CONTRIBUTED = { fill: '#c7d3dd', icon: 'arrow-in' };

/** Gives each type its look, and gathers the icons that were asked for from the installed Node-RED and our own nodes. */
export class Palette {
  readonly icons: Record<string, string> = {};
  private readonly coreFolder: string;

  constructor(
    nodeRed: string,
    private readonly pack: NodePack,
  ) {
    const nodes = require.resolve('@node-red/nodes/package.json', { paths: [nodeRed] });
    this.coreFolder = path.join(path.dirname(nodes), 'icons');
  }

  lookOf(type: string): Look {
    const own = this.pack.lookOf?.(type);
    if (own) return { fill: own.fill, icon: this.load(own.iconFile) };
    return this.withCoreIcon({ ...CONTRIBUTED, ...nodeTypeOf({ type }).drawing });
  }

  withCoreIcon({ fill, icon }: Look): Look {
    return { fill, icon: this.load(path.join(this.coreFolder, `${icon}.svg`)) };
  }

  private load(file: string): string | undefined {
    const name = path.basename(file, '.svg');
    if (!(name in this.icons) && !fs.existsSync(file)) return undefined;
    this.icons[name] ??= fs.readFileSync(file, 'utf8');
    return name;
  }
}
