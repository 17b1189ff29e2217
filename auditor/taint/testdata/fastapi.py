from enum import Enum
from typing import Annotated, Literal

import httpx
from fastapi import Depends, FastAPI, Header, Query, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field
from sqlalchemy import select, text
from sqlalchemy.orm import Session

from .deps import CurrentUser

app = FastAPI()


class Order(str, Enum):
    NEW = "new"


class Filter(BaseModel):
    name: str
    limit: int = 10
    column: str = Field(pattern="^[a-z]+$")
    tags: list[str] = []


def paging(sort: str = "id"):
    return {"sort": sort}


@app.post("/items")
async def items(wanted: Filter, order: Order, way: Literal["asc", "desc"], user: CurrentUser,
                page=Depends(paging), db: Session = Depends(connect)):
    db.execute(text(f"SELECT {wanted.column} FROM t ORDER BY {order.value} {way} LIMIT {wanted.limit}"))
    db.execute(text(f"SELECT a FROM t WHERE name = '{wanted.name}'"))  # want "sql-injection"
    db.execute(text(f"SELECT a FROM t WHERE tag = '{wanted.tags[0]}'"))  # want "sql-injection"
    db.execute(text(f"SELECT a FROM t ORDER BY {page['sort']}"))  # want "sql-injection"
    db.execute(select(Item).where(Item.name == wanted.name))
    open(f"homes/{user.name}")
    return f"<b>{wanted.name}</b>"


@app.get("/page", response_class=HTMLResponse)
async def page(request: Request, file: UploadFile, agent: Annotated[str | None, Header()] = None,
               code: Annotated[str, Query(pattern=r"^\w+$")] = "a"):
    open(f"uploads/{file.filename}", "wb")  # want "path-traversal"
    open(f"uploads/{code}")
    async with httpx.AsyncClient() as client:
        await client.get((await request.json())["url"])  # want "request-forgery"
    RedirectResponse(url=request.query_params.get("next", "/"))  # want "open-redirect"
    return f"<p>{agent}</p>"  # want "html-injection"
