import './console.css';

export * from './cells.js';
export * from './command-dialog.js';
export * from './figures.js';
export * from './filters.js';
export * from './format.js';
export * from './forms.js';
export * from './paged.js';
export * from './typed.js';
