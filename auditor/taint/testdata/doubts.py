from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, resolve_url
from django.template import engines
from django.utils.html import strip_tags
from django.utils.http import urlsafe_base64_decode


def helpers(request):
    redirect(resolve_url(request.GET["next"]))  # want "open-redirect"
    redirect(resolve_url("item", name=request.GET["name"]))
    HttpResponse(strip_tags(request.GET["bio"]))  # want advice "html-injection"
    open(urlsafe_base64_decode(request.GET["file"]))  # want "path-traversal"
    engines["django"].from_string(request.POST["text"])  # want "template-injection"
    Version.from_string(request.POST["version"])


def headers(request):
    open("visits/" + request.META["REMOTE_ADDR"])
    open("visits/" + request.META["HTTP_X_REAL_IP"])  # want "path-traversal"
    redirect("https://" + request.META["HTTP_HOST"] + "/")  # want advice "open-redirect"
    redirect("https://" + request.GET["host"] + "/")  # want "open-redirect"


def looked_up(request):
    get_object_or_404(Manual, name=request.GET["name"])
    open("manuals/" + request.GET["name"])  # want advice "path-traversal"
    open("manuals/" + request.GET["page"])  # want "path-traversal"


@validate_query(ManualQuery)
def decorated(request):
    open("manuals/" + request.GET["name"])  # want advice "path-traversal"


@validate_token
def signed_in(request):
    open("manuals/" + request.GET["name"])  # want "path-traversal"


def is_safe_target(target):
    """A check that proves more things than a run remembers.

    It is over a dozen lines long, so a failure to prove that it works
    is no proof that it does not.
    """
    settings = read_settings()
    for row in "abcdefgh":
        for column in "abcdefgh":
            if settings[row + column]:
                raise ValueError(row)
    if len(target) > 200:
        return False
    return True


def after_long_check(request):
    if is_safe_target(request.GET["next"]):
        redirect(request.GET["next"])  # want advice "open-redirect"
