// Reloads the page when the server has another edition. It asks again and again, because a browser has few
// connections to one host, and a request held open by each tab would use them up.
async (address, shown) => {
  for (;;) {
    const current = await fetch(address).then((response) => response.text()).catch(() => null);
    if (current && current !== shown) return location.reload();
    await new Promise((wake) => setTimeout(wake, current ? 50 : 2000));
  }
}
