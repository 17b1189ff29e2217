app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_credentials=True)  # want "every site"
app.add_middleware(CORSMiddleware, allow_origins=["*"])
CORS(app, supports_credentials=True)  # want "every site"
CORS(app, origins=["https://app.example"], supports_credentials=True)
