export * from './people.dto.js';
export * from './person.js';
