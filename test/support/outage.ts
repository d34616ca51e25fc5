/** Makes every statement of one in-process server fail, as if its database were down. Returns the cure. */
export function cutOffDatabase({ services }) {
  const { driver } = services.db;
  const working = { ...driver };
  for (const method of ['all', 'allBatched', 'modelTransaction', 'sqlTransaction']) {
    driver[method] = () => Promise.reject(new Error('The database is down.'));
  }
  return () => void Object.assign(driver, working);
}
