export const NODE_COLOUR = '#7fb8c4';
