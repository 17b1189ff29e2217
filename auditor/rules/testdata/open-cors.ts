(app as App).enableCors({ origin: true, credentials: true }); // want "every site"
