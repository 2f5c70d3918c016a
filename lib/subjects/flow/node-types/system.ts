import { replacePayload, type NodeType } from './node-type';

export default [
  { names: ['exec'], read: replacePayload, drawing: { fill: '#e9967a', icon: 'cog' } },
  { names: ['file in'], read: replacePayload, drawing: { fill: '#deb887', icon: 'file-in' } },
  { names: ['file'], drawing: { fill: '#deb887', icon: 'file-out' } },
  { names: ['watch'], drawing: { fill: '#deb887', icon: 'watch' } },
] satisfies NodeType[];
