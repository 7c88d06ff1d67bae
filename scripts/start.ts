// npm swallows the `--` that comes before a script's own arguments, and pnpm passes it on.
const args = process.argv.slice(2).filter((arg) => arg !== '--');
process.argv.splice(2, Infinity, 'serve', ...args);
await import('./watchbill.ts');
