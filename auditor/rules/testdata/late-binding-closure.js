function schedule(handlers) {
  for (var i = 0; i < 3; i++) {
    handlers.push(() => i); // want "i"
    setTimeout(function () { console.log(i); }, 10); // want advice "i"
    handlers.forEach((handler) => handler(i));
  }
  for (let j = 0; j < 3; j++) {
    handlers.push(() => j);
  }
}

for (var tab = 0; tab < 3; tab++) {
  tabs[tab].onclick = () => select(tab); // want advice "last value"
}
