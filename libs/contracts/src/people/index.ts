export * from './link.js';
export * from './note.js';
export * from './people.dto.js';
export * from './person.js';
