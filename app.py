"""The page, for `streamlit run app.py`. `gridsight serve` starts the same one."""

from gridsight.page.shell import show

if __name__ == "__main__":  # not in a batch's worker processes, which import this file
    show()
