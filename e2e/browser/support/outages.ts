/** Lets the next request for this mutation reach the server, and cuts the connection before its reply. */
export async function loseReplyTo(page, mutation) {
  let isLost = false;
  await page.route('**/graphql', async (route) => {
    if (isLost || !route.request().postData()?.includes(`mutation ${mutation}(`)) return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort('connectionreset');
  });
}
