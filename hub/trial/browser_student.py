"""A student played in Chromium, with clicks and keys."""

import asyncio
import json

from playwright.async_api import Locator, Page, Request, WebSocket

from treelab.classroom.launcher import find_lessons
from trial import require
from trial.kernel import trouble_in, unpack
from trial.stage import Account


class BrowserStudent:
    def __init__(self, address: str, account: Account, lesson: str, page: Page) -> None:
        self.address, self.account, self.lesson, self.page = address, account, lesson, page
        self.errors: list[str] = []
        self.cells_run = 0
        self.widget = page.locator(".treelab").first
        page.set_default_timeout(0)  # Each step has a limit of its own.
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("request", self.stay_local)
        page.on("websocket", self.listen)

    def stay_local(self, request: Request) -> None:
        if not request.url.startswith((f"{self.address}/", "data:", "blob:")):
            self.errors.append(f"The page asked for {request.url}")

    def listen(self, socket: WebSocket) -> None:
        if "/api/kernels/" in socket.url:
            socket.on("framereceived", self.hear)

    def hear(self, frame: bytes | str) -> None:
        message = unpack(frame) if isinstance(frame, bytes) else json.loads(frame)
        self.cells_run += message["header"]["msg_type"] == "execute_input"
        if trouble := trouble_in(message):
            self.errors.append(trouble)

    def check(self) -> None:
        require(not self.errors, "\n".join(self.errors))

    async def until_idle(self) -> None:
        indicator = '.jp-NotebookPanel:visible .jp-Notebook-ExecutionIndicator[data-status="idle"]'
        await self.page.locator(indicator).wait_for()

    async def sign_in(self) -> None:
        # Straight to the lesson, so that this student has one kernel like the others.
        await self.page.goto(f"{self.address}/hub/user-redirect/lab/tree/{self.lesson}")
        await self.page.get_by_label("Username").fill(self.account.name)
        await self.page.get_by_label("Password").fill(self.account.password)
        await self.page.get_by_role("button", name="Sign in").click()
        await self.page.locator(".jp-Notebook").wait_for()

    async def open_lesson(self) -> None:
        await self.until_idle()

    async def run_lesson(self) -> None:
        cells = json.loads((find_lessons() / self.lesson).read_bytes())["cells"]
        await self.page.get_by_role("menuitem", name="Run", exact=True).click()
        await self.page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        while self.cells_run < sum(cell["cell_type"] == "code" for cell in cells):
            self.check()
            await asyncio.sleep(0.1)
        await self.until_idle()
        await self.widget.evaluate("element => element.scrollIntoView()")
        await self.widget.locator('[data-slot="text"]').first.click()  # to make its cell active

    async def move_kernel_slider(self) -> None:
        slider = self.widget.locator(".widget-slider").get_by_role("slider").first
        await self.press(slider, "ArrowRight")

    async def move_browser_slider(self) -> None:
        slider = self.widget.locator(".treelab-sliders").get_by_role("slider").first
        await self.press(slider, "End" if await slider.input_value() == "0" else "Home")

    async def press(self, slider: Locator, key: str) -> None:
        """Press a key on a slider, and wait for the picture to change."""
        picture = await self.widget.locator(".treelab-sliders + div").first.element_handle()
        await picture.evaluate("element => { element.lastSeen = element.innerHTML }")
        await slider.press(key)
        await self.page.wait_for_function("e => e.innerHTML !== e.lastSeen", arg=picture)

    async def save(self) -> None:
        async with self.page.expect_response(
            lambda reply: reply.request.method == "PUT" and f"/contents/{self.lesson}" in reply.url
        ) as saved:
            await self.page.keyboard.press("Control+s")
        require((await saved.value).ok, "The notebook was not saved.")
        self.check()
