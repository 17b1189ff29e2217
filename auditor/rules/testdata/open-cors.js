app.use(cors({ origin: true, credentials: true })); // want "every site"
app.use(cors({ origin: allowed, credentials: true }));
