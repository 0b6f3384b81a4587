"""A headless Chromium with an empty profile, for local files. It needs Debian's Python, which has Selenium."""
import contextlib
import os
import shutil
import tempfile

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
         '--disable-component-update', '--disable-sync']


def on_path(name):
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f'{name} is not on PATH')
    return path


@contextlib.contextmanager
def chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = on_path('chromium')
        for flag in [*FLAGS, f'--user-data-dir={profile}', *(['--no-sandbox'] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        options.set_capability('goog:loggingPrefs', {'browser': 'ALL'})
        with webdriver.Chrome(service=Service(on_path('chromedriver')), options=options) as browser:
            yield browser


def set_screen(browser, width, height, scheme='light'):
    browser.execute_cdp_cmd('Emulation.setDeviceMetricsOverride',
                            {'width': width, 'height': height, 'deviceScaleFactor': 1, 'mobile': False})
    browser.execute_cdp_cmd('Emulation.setEmulatedMedia',
                            {'features': [{'name': 'prefers-color-scheme', 'value': scheme}]})


def settle(browser):
    """Maps and plots are drawn once they have been laid out."""
    browser.execute_async_script('requestAnimationFrame(() => requestAnimationFrame(arguments[0]))')
