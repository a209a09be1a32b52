export default async function buildForTests() {
  await import('./build.js');
}
